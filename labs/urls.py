from django.urls import path

from labs import views

urlpatterns = [
    path("sign-in/", views.sign_in, name="sign_in"),
    path("sign-out/", views.sign_out, name="sign_out"),
    path("welcome/<slug:token>/", views.welcome, name="welcome"),
]
