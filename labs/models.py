import uuid
from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").lower())


class User(AbstractBaseUser):
    """Nobody has checked `email`, so it never gives anyone a place in a lab."""

    email = models.EmailField(unique=True)  # in lower case
    name = models.CharField(max_length=100)
    last_lab = models.ForeignKey("Lab", models.SET_NULL, null=True, related_name="+")
    reset_mailed_at = models.DateTimeField(null=True)

    objects: ClassVar[UserManager] = UserManager()
    USERNAME_FIELD = EMAIL_FIELD = "email"

    def save(self, *args: Any, **kwargs: Any) -> None:
        has_new_password = self._password is not None  # type: ignore[attr-defined]
        super().save(*args, **kwargs)
        if has_new_password:
            OneTimeLink.objects.filter(user=self).delete()

    @property
    def labs(self) -> "models.QuerySet[Lab]":
        return Lab.objects.filter(memberships__user=self).order_by(Lower("name"))


class Lab(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=100)


class LabOwned(models.Model):
    """The base of everything that users store."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    lab = models.ForeignKey(Lab, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class Role(models.IntegerChoices):
    """Each role can do all that the ones before it can."""

    VIEWER = 1
    EDITOR = 2
    OWNER = 3


class Membership(LabOwned):
    """Links that a member hands out point here and so end with it. Their work points to `User`."""

    lab = models.ForeignKey(Lab, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["lab", "user"], name="one_role_a_lab")]


class SecretLink(models.Model):
    """Works once, for whoever holds its token. The token is never stored."""

    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    class Meta:
        abstract = True


class OneTimeLink(SecretLink):
    """Sets the password of `user` or, with no user, sets up the first account."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True)
    # The owner who made it. With none, it was printed on the server.
    issuer = models.ForeignKey(Membership, models.CASCADE, null=True, related_name="password_links")


class Invitation(LabOwned, SecretLink):
    issuer = models.ForeignKey(Membership, models.CASCADE, related_name="invitations")
    email = models.EmailField()  # whom it is meant for
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.EDITOR)
