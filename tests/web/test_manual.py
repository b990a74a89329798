import re
from urllib.parse import urldefrag, urljoin

import pytest
from django.conf import settings

from logitweb.manual import CONTENTS

PAGES = [name for names in CONTENTS.values() for name in names]


def test_every_page_is_in_the_contents_and_in_the_readme():
    assert sorted(PAGES) == sorted(path.stem for path in settings.MANUAL_DIR.glob("*.md"))
    readme = (settings.MANUAL_DIR.parent / "README.md").read_text(encoding="utf-8")
    assert set(re.findall(r"\(docs/([\w-]+)\.md", readme)) == set(PAGES)


@pytest.mark.parametrize("name", PAGES)
def test_every_link_leads_somewhere(name, client):
    body = client.get(here := f"/help/{name}.md").context["body"]
    for link in re.findall(r'(?:href|src)="(?!https?:)([^"]+)"', body):
        address, anchor = urldefrag(urljoin(here, link))
        found = client.get(address)
        assert found.status_code == 200, link
        assert not anchor or f'id="{anchor}"' in found.text, link
