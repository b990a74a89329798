from analyses import predictions


def predicted_upload(run):
    """The fitted file serves as new rows too."""
    predictions.ask(run, run.version.upload, run.author_id)
    return run.version.upload_id


ARGUMENTS = {
    (route, "upload"): predicted_upload for route in ("predict", "predicted", "delete_rows")
}
