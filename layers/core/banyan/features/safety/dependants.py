from banyan.features.accounts.models import User


def is_looked_after(user: User) -> bool:
    """A plain member with no password: the only kind of account that an owner may pair a device for, or erase."""
    return not (user.has_password or user.is_admin or user.role == "owner")
