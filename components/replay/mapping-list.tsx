import type { ReactNode } from 'react';
import { type Mapping, parseMapping } from '@/lib/replay/mappings';
import { ChipList } from './chip-list';

export function MappingList({
  mappings,
  onChange,
}: {
  mappings: Mapping[];
  onChange: (mappings: Mapping[]) => void;
}): ReactNode {
  return (
    <ChipList
      noun="mapping"
      example="/old/dir=/new/dir"
      items={mappings.map(({ from, to }) => (from === to ? `${from}, as recorded` : `${from} → ${to}`))}
      onAdd={(text) => onChange([...mappings, parseMapping(text)])}
      onRemove={(index) => onChange(mappings.toSpliced(index, 1))}
    />
  );
}
