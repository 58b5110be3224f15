import { Fragment, type ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';

interface SplitProps {
  /** The sizes that the user drags to are remembered under this name. */
  name: string;
  direction?: 'horizontal' | 'vertical';
  /** Starting sizes, in percent. */
  sizes: number[];
  children: ReactNode[];
}

export function Split({ name, direction = 'horizontal', sizes, children }: SplitProps): ReactNode {
  const remembered = useDefaultLayout({ id: `split:${name}`, storage: localStorage });
  return (
    <Group orientation={direction} className="min-h-0 flex-1" {...remembered}>
      {children.map((child, index) => (
        <Fragment key={index}>
          {index > 0 && (
            <Separator
              aria-label="Resize"
              className={`bg-line hover:bg-accent ${direction === 'horizontal' ? 'w-px' : 'h-px'}`}
            />
          )}
          <Panel id={`${name}-${index}`} defaultSize={`${sizes[index]}%`} minSize="10%">
            {child}
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}
