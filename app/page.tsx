import type { ReactNode } from 'react';
import { ServersScreen } from '@/components/servers/servers-screen';

export default function Page(): ReactNode {
  return <ServersScreen />;
}
