from django.urls import path

from labs.views import accounts, labs, people

urlpatterns = [
    path("", labs.home, name="home"),
    path("sign-in/", accounts.sign_in, name="sign_in"),
    path("sign-out/", accounts.sign_out, name="sign_out"),
    path("welcome/<slug:token>/", accounts.welcome, name="welcome"),
    path("account/", accounts.account, name="account"),
    path("account/password/", accounts.change_password, name="change_password"),
    path("forgot-password/", accounts.forgot_password, name="forgot_password"),
    path("reset/<slug:uidb64>/<slug:token>/", accounts.reset_password, name="reset_password"),
    path("join/<slug:token>/", labs.join, name="join"),
    path("labs/new/", labs.new_lab, name="new_lab"),
    path("labs/<uuid:key>/members/", people.page, name="members"),
    path("labs/<uuid:key>/rename/", people.rename, name="rename_lab"),
    path("labs/<uuid:key>/invite/", people.invite, name="invite"),
    path("labs/<uuid:key>/leave/", people.leave, name="leave_lab"),
    path("invitations/<uuid:key>/revoke/", people.revoke, name="revoke_invitation"),
    path("members/<uuid:key>/role/", people.set_role, name="set_role"),
    path("members/<uuid:key>/password-link/", people.password_link, name="password_link"),
    path("members/<uuid:key>/remove/", people.remove, name="remove_member"),
]
