"""The agents, what they learn, and the team that they form."""
