import { X } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { type Problem, toProblem } from '@/lib/errors';
import { Button, IconButton } from '../ui/button';
import { Input } from '../ui/input';
import { ProblemView } from '../ui/states';

interface ChipListProps {
  /** What one item is, such as `mapping`. */
  noun: string;
  example: string;
  items: string[];
  /** Throws when the text will not do. */
  onAdd: (text: string) => unknown;
  onRemove: (index: number) => void;
}

/** A few short texts that can be added and removed. */
export function ChipList({ noun, example, items, onAdd, onRemove }: ChipListProps): ReactNode {
  const [text, setText] = useState('');
  const [problem, setProblem] = useState<Problem>();
  const add = async (event: FormEvent): Promise<void> => {
    event.preventDefault();
    try {
      await onAdd(text.trim());
      setText('');
      setProblem(undefined);
    } catch (error) {
      setProblem(toProblem(error));
    }
  };
  return (
    <div className="flex flex-col gap-1.5">
      {items.map((item, index) => (
        <div key={index} className="flex items-center gap-1 rounded-md bg-sunken pl-2 font-mono text-xs">
          <span className="min-w-0 flex-1 py-1 wrap-anywhere">{item}</span>
          <IconButton icon={X} label={`Remove the ${noun} ${item}`} onClick={() => onRemove(index)} />
        </div>
      ))}
      <form onSubmit={add} className="flex gap-1.5">
        <Input
          aria-label={`New ${noun}`}
          placeholder={example}
          value={text}
          onChange={(event) => setText(event.target.value)}
          className="flex-1 font-mono"
        />
        <Button type="submit" aria-label={`Add the ${noun}`} disabled={text.trim() === ''}>
          Add
        </Button>
      </form>
      {problem && <ProblemView problem={problem} />}
    </div>
  );
}
