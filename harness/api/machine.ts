import { lazily } from '../support/lazy.js';

export type { Checkup, DoctorOptions, Requirement } from './doctor.js';

/** Says what is installed, what is missing for which kind of source, and how to install it. It changes nothing. */
export const doctor = lazily(async () => (await import('./doctor.js')).doctor);
