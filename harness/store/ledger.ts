import { join } from 'node:path';
import { z } from 'zod';
import type { Project } from '../plan/case.js';
import { readStored, withFolderLock, writeStored } from '../system/stored.js';

export const LEDGER_NAME = 'ledger.json';

const widths = z.record(z.string(), z.array(z.int().positive()));
export const ledgerSchema = z.strictObject({
  format: z.literal(1),
  /** How many of the looks came before the last rotation. */
  looksBeforeRotation: z.int().min(0),
  looks: z.array(z.strictObject({ at: z.string(), commit: z.string().optional(), revealed: z.boolean() })),
  /** By case id: the files that its original loaded, from the holdout's folder. */
  spentCases: z.record(z.string(), z.array(z.string())),
  /** By the names in widths.json. */
  spentWidths: widths,
  /** Widths that were held out once, and may not be drawn again. */
  retiredWidths: widths,
});

export type Ledger = z.infer<typeof ledgerSchema>;

export async function readLedger({ holdout }: Project): Promise<Ledger> {
  const stored = await readStored(join(holdout, LEDGER_NAME), ledgerSchema);
  return stored ?? { format: 1, looksBeforeRotation: 0, looks: [], spentCases: {}, spentWidths: {}, retiredWidths: {} };
}

/** Lets `change` alter the ledger while no other process can, so that no look is lost. */
export function updateLedger<T>(project: Project, change: (ledger: Ledger) => T | Promise<T>): Promise<T> {
  return withFolderLock(project.holdout, async () => {
    const ledger = await readLedger(project);
    const value = await change(ledger);
    const tables = ['looks', 'spentCases', 'spentWidths', 'retiredWidths'];
    await writeStored(join(project.holdout, LEDGER_NAME), ledger, tables);
    return value;
  });
}
