"""The two ways to run Logitweb, as real processes."""

from contextlib import ExitStack, contextmanager

from tests import servers

SET_UPS = ("embedded", "server")


class Site(servers.Logitweb):
    redis = postgresql = None

    def start_all(self):
        """On a server, the commands are those of docker-compose.yml."""
        if not self.redis:
            return self.start()
        self.start("--no-workers")
        self.start_worker("quick")
        self.start_worker("background", "long")
        servers.wait_for(lambda: self.output.count("Working on") == 2, 120)
        return self


@contextmanager
def running(set_up, folder, kind=Site, **settings):
    site = kind(folder, **settings)
    with ExitStack() as stack:
        if set_up == "server":
            site.redis = stack.enter_context(servers.redis_service())
            site.postgresql = stack.enter_context(servers.postgresql_service())
            site.environment |= {"REDIS_URL": site.redis.url, "DATABASE_URL": site.postgresql.url}
        stack.callback(site.stop)
        yield site.start_all()
