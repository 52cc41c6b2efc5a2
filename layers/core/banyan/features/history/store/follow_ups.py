"""The question that a message may be the answer to. See `follow_up`."""

from typing import Any

from banyan.kernel.preload import Preload

META_KEY = "follow_up"
_MESSAGES_BACK = 100
_SPEAKER = "coalesce({0}.meta ->> 'contact_id', {0}.speaker, '')"

# Read once, and without a join: there may be a question after every message, as in a run of device commands.
_RECENT = f"""recent AS MATERIALIZED (
    SELECT position, role, {_SPEAKER.format("m")} AS speaker, greatest(created_at,
        CASE WHEN lead(position) OVER next = position + 1 THEN lead(created_at) OVER next END) AS answered_at
    FROM messages m
    WHERE session_id = %(session_id)s AND position BETWEEN %(position)s - {_MESSAGES_BACK} AND %(position)s
    WINDOW next AS (ORDER BY position))"""

# A question stands until the speaker goes on to something else. A command that passed a slow reply comes after it in
# position but was answered before it in time, and so leaves that reply's question standing.
_HAS_GONE_ON = f"""EXISTS (
    SELECT FROM recent since WHERE since.position > asking.position AND since.position < said.position
      AND since.role = 'user' AND since.speaker = {_SPEAKER.format("said")} AND since.answered_at >= asked.at)"""

# What arrives within a minute, as a briefing beside a reminder, came with the question and does not replace it.
_IS_LAST_WORD = """NOT EXISTS (
    SELECT FROM messages later WHERE later.session_id = said.session_id AND later.role = 'assistant'
      AND later.position > asking.position AND later.position < said.position
      AND later.created_at > asked.at + interval '1 minute')"""

PENDING: Preload[list[dict[str, Any]]] = Preload(
    f"""WITH {_RECENT} SELECT json_agg(standing ORDER BY age_s, position DESC) FROM (
        SELECT DISTINCT ON (is_aside) asked.aside IS TRUE AS is_aside, asked.kept, asking.position,
               date_part('epoch', said.created_at - asked.at) AS age_s, {_IS_LAST_WORD} AS is_last_word
        FROM messages said, messages asking, jsonb_to_record(asking.meta -> '{META_KEY}')
             AS asked (at timestamptz, speaker text, kept jsonb, aside boolean)
        WHERE said.session_id = %(session_id)s AND said.position = %(position)s
          AND asking.session_id = %(session_id)s AND asking.role <> 'user' AND asking.meta ? '{META_KEY}'
          AND asking.position BETWEEN %(position)s - {_MESSAGES_BACK} AND %(position)s - 1
          AND (asked.speaker IS NULL OR asked.speaker = {_SPEAKER.format("said")}) AND NOT {_HAS_GONE_ON}
        ORDER BY is_aside, asked.at DESC, asking.position DESC) standing""",
    lambda found: found or [],
)
"""The latest question and the latest aside, the later of them first."""
