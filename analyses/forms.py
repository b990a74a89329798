from django import forms

from logitcore.data.limits import check_file_size


class UploadForm(forms.Form):
    file = forms.FileField(
        allow_empty_file=True, error_messages={"required": "Choose a file to upload."}
    )

    def read(self) -> bytes:
        check_file_size(self.cleaned_data["file"].size)
        return self.cleaned_data["file"].read()


class TitleForm(forms.Form):
    title = forms.CharField(max_length=200)
