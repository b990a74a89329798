from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from logitcore.errors import Refusal


def cleaned(form: forms.Form) -> dict[str, Any]:
    """The form's values, or a refusal that names its first fault."""
    if not form.is_valid():
        name, faults = next(iter(form.errors.items()))
        raise Refusal(f"{form[name].label}: {faults[0]}", "settings")
    return form.cleaned_data


class UploadForm(forms.Form):
    file = forms.FileField(
        allow_empty_file=True, error_messages={"required": "Choose a file to upload."}
    )

    def received(self) -> "UploadedFile[bytes]":
        if not self.is_valid():
            raise Refusal(str(self.errors["file"][0]), "file")
        return self.cleaned_data["file"]


class TitleForm(forms.Form):
    title = forms.CharField(max_length=200)
    was = forms.CharField(required=False, strip=False)  # a file's name can start with a space


class CommentForm(forms.Form):
    text = forms.CharField(max_length=5000, error_messages={"required": "Write something first."})
