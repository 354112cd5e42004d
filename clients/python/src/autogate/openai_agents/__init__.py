"""The gate for the OpenAI Agents SDK."""

from autogate.openai_agents._calls import Aborted
from autogate.openai_agents._runner import GatedRunner

__all__ = ["Aborted", "GatedRunner"]
