import type { ReactNode } from 'react';

/** `text` with each occurrence of `term` marked, whatever its case. */
export function Highlight({ text, term }: { text: string; term?: string }): ReactNode {
  if (!term) return text;
  const pattern = new RegExp(`(${RegExp.escape(term)})`, 'i');
  return text.split(pattern).map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part));
}
