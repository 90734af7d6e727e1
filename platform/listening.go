package platform

import (
	"context"

	"github.com/shirou/gopsutil/v3/net"
)

// Listening returns the TCP ports that each process listens on, by its pid.
func Listening(ctx context.Context) (map[int][]int, error) {
	sockets, err := net.ConnectionsWithContext(ctx, "tcp")
	ports := map[int][]int{}
	for _, socket := range sockets {
		if socket.Status == "LISTEN" {
			ports[int(socket.Pid)] = append(ports[int(socket.Pid)], int(socket.Laddr.Port))
		}
	}
	return ports, err
}
