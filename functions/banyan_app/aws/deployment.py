"""Where the stack's resources are. The app stack puts these in every function's environment."""

from pydantic_settings import BaseSettings, SettingsConfigDict


class Deployment(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="BANYAN_AWS_", frozen=True)

    function_prefix: str
    master_secret: str
    database_secret: str
    edge_secret: str
    bucket: str
    connections_url: str
    state_machine: str
    wake_queue_url: str
    schedule_group: str
    schedule_role: str
    jobs_function: str
    dead_letter_queue: str
