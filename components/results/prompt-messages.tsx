import type { ReactNode } from 'react';
import { type JsonValue, valueAt } from '@/lib/json/value';
import { ContentBlocks } from './content-blocks';

/** The messages of a prompt or of a sampling request, each under its role. */
export function PromptMessages({ messages }: { messages: JsonValue[] }): ReactNode {
  return (
    <div className="flex flex-col gap-3">
      {messages.map((message, index) => (
        <div key={index} className="flex flex-col gap-1">
          <p className="caption">{String(valueAt(message, 'role') ?? 'no role')}</p>
          <ContentBlocks blocks={[valueAt(message, 'content') ?? null].flat()} />
        </div>
      ))}
    </div>
  );
}
