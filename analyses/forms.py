from django import forms


class TitleForm(forms.Form):
    title = forms.CharField(max_length=200)
    was = forms.CharField(required=False)


class CommentForm(forms.Form):
    text = forms.CharField(max_length=5000, error_messages={"required": "Write something first."})
