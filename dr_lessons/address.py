"""Where the course is served on the reader's own computer. MkDocs has the same default."""

LOCAL_ADDRESS = "127.0.0.1:8000"
LOCAL_URL = f"http://{LOCAL_ADDRESS}/"
