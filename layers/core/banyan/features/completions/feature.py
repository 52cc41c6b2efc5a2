from banyan.features.accounts.events import SignedOutEverywhere
from banyan.features.completions import tokens
from banyan.kernel.events import Subscription
from banyan.kernel.feature import Feature


def build() -> Feature:
    return Feature("completions", subscriptions=(Subscription(SignedOutEverywhere, tokens.revoke_all),))
