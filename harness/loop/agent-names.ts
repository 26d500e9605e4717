/** The coding agents that `init --agent` sets up. */
export const AGENT_NAMES = ['claude', 'codex', 'cursor'] as const;

export type AgentName = (typeof AGENT_NAMES)[number];
