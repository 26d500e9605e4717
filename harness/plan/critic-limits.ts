export const DEFAULT_MAX_BREAKPOINTS = 10;
/** In px. */
export const DEFAULT_MIN_RANGE = 64;
