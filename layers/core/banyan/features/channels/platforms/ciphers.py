"""The AES in which Tencent and Feishu wrap callbacks and files."""

from cryptography.hazmat.primitives import padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from banyan.features.channels.platforms.base import RefusedError
from banyan.kernel.text import Phrase

# WeCom pads to twice the size of a block.
_MOST_PADDING = 32
_UNREADABLE = Phrase("无法解密。请检查密钥。", "It cannot be decrypted. Check the key.")


def encrypted(key: bytes, plain: bytes) -> bytes:
    """In ECB, as WeChat's file store wants it."""
    padder, encryptor = padding.PKCS7(128).padder(), Cipher(algorithms.AES(key), modes.ECB()).encryptor()
    return encryptor.update(padder.update(plain) + padder.finalize()) + encryptor.finalize()


def decrypted(key: bytes, iv: bytes | None, encrypted: bytes) -> bytes:
    """CBC, or ECB with no `iv`."""
    try:
        decryptor = Cipher(algorithms.AES(key), modes.CBC(iv) if iv else modes.ECB()).decryptor()
        padded = decryptor.update(encrypted) + decryptor.finalize()
    except ValueError:
        raise RefusedError(_UNREADABLE) from None
    if not padded or not 0 < padded[-1] <= _MOST_PADDING or not padded.endswith(padded[-1:] * padded[-1]):
        raise RefusedError(_UNREADABLE)
    return padded[: -padded[-1]]
