import { escapeUTF8 } from 'entities/escape';

/** Text for an element or a quoted attribute, in XML or HTML. Characters that XML cannot hold become U+FFFD. */
export function escapeXml(text: string): string {
  return escapeUTF8(text).replace(/[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd');
}
