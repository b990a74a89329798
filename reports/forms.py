from django import forms

MAX_TEXT = 50_000


class Seen(forms.Form):
    revision = forms.IntegerField(min_value=0, max_value=2**31 - 2)


class Place(forms.Form):
    before = forms.UUIDField(required=False)  # an item; with none, the end of the report


class TitleForm(Seen):
    title = forms.CharField(max_length=200)
    byline = forms.CharField(max_length=500, required=False)


class TextForm(Seen, Place):
    text = forms.CharField(max_length=MAX_TEXT)


class CaptionForm(Seen):
    caption = forms.CharField(max_length=500)
    notes = forms.CharField(max_length=5_000, required=False)


class QuoteForm(Place):
    report = forms.UUIDField(required=False)  # with none, a new one


class LinkForm(forms.Form):
    name = forms.CharField(max_length=100, required=False)
    with_data = forms.BooleanField(required=False)
