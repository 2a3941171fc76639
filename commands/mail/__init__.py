"""Mail as a channel: reports go out over SMTP, and players' replies come in over IMAP."""
