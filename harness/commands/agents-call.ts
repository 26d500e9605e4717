/** Whether the loop's agent started this process, during an attempt. */
export function isAgentsCall(): boolean {
  return Boolean(process.env.FIDELITY_ATTEMPT);
}
