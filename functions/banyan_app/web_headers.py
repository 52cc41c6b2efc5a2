"""The headers on the web app's files, whichever host serves them."""

# Images may come from anywhere because the page loads a remote one only when the person asks for it.
CONTENT_SECURITY_POLICY = "; ".join(
    [
        "default-src 'self'",
        "style-src 'self' 'unsafe-inline'",
        "img-src 'self' data: blob: https:",
        "media-src 'self' data: blob:",
        "connect-src 'self' blob: {connect}",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)

SECURITY_HEADERS = {
    "content-security-policy": CONTENT_SECURITY_POLICY.format(connect="ws: wss:"),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
}
