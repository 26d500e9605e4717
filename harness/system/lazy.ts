/** An async function whose module is loaded on the first call, so that a check does not pay for the other commands. */
export function lazily<Arguments extends unknown[], Value>(
  load: () => Promise<(...args: Arguments) => Promise<Value>>,
): (...args: Arguments) => Promise<Value> {
  return async (...args) => (await load())(...args);
}
