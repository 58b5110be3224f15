import { useSearchParams } from 'next/navigation';
import type { ListKind } from '@/lib/connections/listings';
import { setUrlParams } from '../ui/use-url-state';

const PARAMS = { tools: 'tool', resources: 'resource', templates: 'template', prompts: 'prompt' } as const;
const KINDS = Object.keys(PARAMS) as ListKind[];

/** What the middle of the workbench shows. */
export type Selection = { kind: ListKind; key: string } | { kind: 'overview' | 'console'; key?: undefined };

export function useSelection(): Selection {
  const params = useSearchParams();
  const kind = KINDS.find((listed) => params.has(PARAMS[listed]));
  if (kind) return { kind, key: params.get(PARAMS[kind]) ?? '' };
  return { kind: params.get('view') === 'console' ? 'console' : 'overview' };
}

export function select(selection: Selection): void {
  const keys = KINDS.map((kind) => [PARAMS[kind], kind === selection.kind ? selection.key : undefined]);
  setUrlParams({
    ...Object.fromEntries(keys),
    view: selection.kind === 'console' ? 'console' : undefined,
    from: undefined,
  });
}
