import type { Protocol } from 'devtools-protocol';
import { listed, oneLine } from '../../harness/support/text.js';
import { ProtocolError } from './devtools.js';
import { sampledNode, sampleText, type TextSample } from './in-page/text-samples.js';
import type { Tab } from './tab.js';

type Usage = Protocol.CSS.PlatformFontUsage;

/** Names that stand for whatever the machine has. */
const GENERIC =
  /^(serif|sans-serif|monospace|cursive|fantasy|math|emoji|system-ui|ui-[a-z-]+|-apple-system.*|BlinkMacSystemFont|-webkit-.*)$/i;

/** Asks the browser which fonts drew a tab's text. `document.fonts.check()` says yes to fonts that do not exist. */
export class FontCensus {
  private readonly known = new Map<string, Usage[]>();

  constructor(private readonly tab: Tab) {}

  async take(): Promise<{ fonts: string[]; warnings: string[] }> {
    const samples = await this.tab.run('isolated', sampleText);
    const unknown = [...samples.entries()].filter(([, { key }]) => !this.known.has(key));
    if (unknown.length > 0) await this.tab.session.send('DOM.getDocument', { depth: 0 });
    await Promise.all(unknown.map(async ([index, { key }]) => this.known.set(key, await this.usageOf(index))));

    const fonts = new Set<string>();
    const stoodIn = new Map<string, { fonts: Set<string>; isPartial: boolean }>();
    for (const sample of samples) {
      const used = (this.known.get(sample.key) ?? []).map((usage) => nameOf(usage, sample));
      for (const name of used) fonts.add(name);
      const [wanted] = sample.families;
      if (sample.isDefault || GENERIC.test(wanted)) continue;
      const entry = stoodIn.get(wanted) ?? { fonts: new Set(), isPartial: sample.webFamily === wanted };
      for (const name of used) {
        if (name.toLowerCase().startsWith(wanted.toLowerCase())) entry.isPartial = true;
        else entry.fonts.add(name);
      }
      stoodIn.set(wanted, entry);
    }
    const warnings = [...stoodIn]
      .filter(([, entry]) => entry.fonts.size > 0)
      .map(([wanted, entry]) => {
        const others = listed([...entry.fonts].sort());
        return entry.isPartial
          ? `The font "${wanted}" lacks some characters, which fell back to ${others}.`
          : `The font "${wanted}" is not available, and fell back to ${others}.`;
      });
    return { fonts: [...fonts].sort(), warnings: warnings.sort().map(oneLine) };
  }

  private async usageOf(index: number): Promise<Usage[]> {
    try {
      const nodeId = await this.tab.nodeIdOf(sampledNode, index);
      return (await this.tab.session.send('CSS.getPlatformFontsForNode', { nodeId })).fonts;
    } catch (error) {
      // A restless page may have removed the text.
      if (error instanceof ProtocolError) return [];
      throw error;
    }
  }
}

/** A web font goes by the name that the page gave it: the name inside a subset file is often empty or wrong. */
function nameOf({ familyName, isCustomFont }: Usage, { webFamily }: TextSample): string {
  return (isCustomFont && webFamily) || familyName;
}
