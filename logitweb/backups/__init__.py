"""One zip file with the rows and the stored files, which either database can take back."""
