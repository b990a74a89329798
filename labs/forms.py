from typing import Any

from django import forms
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.password_validation import validate_password

from labs import throttle
from labs.models import Role, User


class EmailField(forms.EmailField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=254, **options)

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).lower()


class PasswordForm(forms.Form):
    password = forms.CharField(
        label="New password",
        strip=False,
        validators=[validate_password],
        help_text="At least 8 characters.",
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )


class PersonForm(forms.Form):
    name = forms.CharField(label="Your name", max_length=100)
    email = EmailField(help_text="You sign in with it. Use one that only you can read.")

    def clean_email(self) -> str:
        email = self.cleaned_data["email"]
        if email != self.initial.get("email") and User.objects.filter(email=email).exists():
            raise forms.ValidationError("There is already an account with this address.")
        return email


class NewAccountForm(PersonForm, PasswordForm):
    field_order = ["name", "lab", "email", "password"]

    def unsaved_user(self) -> User:
        user = User(email=self.cleaned_data["email"], name=self.cleaned_data["name"])
        user.set_password(self.cleaned_data["password"])
        return user


class SetUpForm(NewAccountForm):
    lab = forms.CharField(label="Name of your lab", max_length=100)


class ProfileForm(PersonForm):
    password = forms.CharField(
        label="Your password",
        required=False,
        strip=False,
        help_text="Needed only to change your email.",
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, initial={"name": user.name, "email": user.email})
        self.user = user

    def clean_password(self) -> None:
        moves = self.cleaned_data.get("email", self.user.email) != self.user.email
        if moves and not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("Enter your password to change your email.")


class MailedResetForm(PasswordResetForm):
    def get_users(self, email: str) -> list[User]:
        email = email.lower()
        return list(User.objects.filter(email=email)) if throttle.claim_reset_mail(email) else []


class LabForm(forms.Form):
    name = forms.CharField(label="Name of the lab", max_length=100)


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int, initial=Role.EDITOR.value)


class InvitationForm(RoleForm):
    email = EmailField(label="Their email")
    field_order = ["email", "role"]
