OUTSIDE = dict.fromkeys(["healthz", "sign_in", "sign_out", "welcome"], "public")
