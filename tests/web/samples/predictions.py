from analyses import predictions


def predicted_upload(run):
    """The fitted file serves as new rows too."""
    predictions.ask(run, run.version.upload, run.author_id)
    return run.version.upload_id


ARGUMENTS = {("predict", "upload"): predicted_upload, ("predicted", "upload"): predicted_upload}
