import { z } from 'zod';

export const criticsSchema = z.record(z.string(), z.unknown());
export const loopSchema = z.strictObject({});
