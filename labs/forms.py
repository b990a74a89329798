from django import forms
from django.contrib.auth.password_validation import validate_password

from labs.models import Lab, Membership, Role, User


class PasswordForm(forms.Form):
    password = forms.CharField(
        label="New password",
        strip=False,
        validators=[validate_password],
        help_text="At least 8 characters.",
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )

    def save(self, user: User | None) -> User:
        assert user
        user.set_password(self.cleaned_data["password"])
        user.save()
        return user


class SetUpForm(PasswordForm):
    name = forms.CharField(label="Your name", max_length=100)
    email = forms.EmailField(
        max_length=254, help_text="You sign in with it. Nothing is sent to it."
    )
    lab = forms.CharField(label="Name of your lab", max_length=100)
    field_order = ["name", "lab", "email", "password"]

    def save(self, user: User | None) -> User:
        fields = self.cleaned_data
        owner = super().save(User(email=fields["email"].lower(), name=fields["name"]))
        lab = Lab.objects.create(name=fields["lab"])
        Membership.objects.create(lab=lab, user=owner, role=Role.OWNER)
        return owner
