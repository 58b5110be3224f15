import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { HostsScreen } from '@/components/hosts/hosts-screen';

export const metadata: Metadata = { title: 'Hosts' };

export default function Page(): ReactNode {
  return <HostsScreen />;
}
