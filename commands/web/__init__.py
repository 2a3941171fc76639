"""The web app: server-rendered pages and a JSON API on `Campaign`. Importing this package loads neither."""
