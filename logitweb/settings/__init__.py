"""`site` runs the web application; `base` is all that `analyse` needs."""
