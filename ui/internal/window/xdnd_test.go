//go:build linux

package window

import (
	"net/url"
	"time"

	"github.com/jezek/xgb/xproto"
)

// A dragSource is another program's window, from which files are dragged by version 5 of the XDND protocol.
type dragSource struct {
	*desk
	source, target xproto.Window
}

func (d *desk) newDragSource() dragSource {
	source, err := xproto.NewWindowId(d.x)
	d.must(err)
	d.must(xproto.CreateWindowChecked(d.x, 0, source, d.root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil).Check())
	xproto.SetSelectionOwner(d.x, source, d.atom("XdndSelection"), xproto.TimeCurrentTime)
	return dragSource{d, source, d.window()}
}

func (s dragSource) close() { s.must(xproto.DestroyWindowChecked(s.x, s.source).Check()) }

func (s dragSource) tell(message string, data [4]uint32) {
	event := xproto.ClientMessageEvent{
		Format: 32, Window: s.target, Type: s.atom(message),
		Data: xproto.ClientMessageDataUnionData32New(append([]uint32{uint32(s.source)}, data[:]...)),
	}
	s.must(xproto.SendEventChecked(s.x, false, s.target, 0, string(event.Bytes())).Check())
}

func (s dragSource) hover() {
	s.tell("XdndEnter", [4]uint32{5 << 24, uint32(s.atom("text/uri-list"))})
	s.tell("XdndPosition", [4]uint32{0, 640<<16 | 300, xproto.TimeCurrentTime, uint32(s.atom("XdndActionCopy"))})
}

// drop hands files to the window as a file manager does.
func (d *desk) drop(paths ...string) {
	d.Helper()
	source := d.newDragSource()
	defer source.close()
	source.hover()
	source.deliver(paths, false)
}

// deliver answers the window until the drop has finished. With closeEarly, the source closes as it hands over the
// files, so that nobody is there to be told of the end.
func (s dragSource) deliver(paths []string, closeEarly bool) {
	s.Helper()
	d := s.desk
	uriList := d.atom("text/uri-list")
	list := ""
	for _, path := range paths {
		list += (&url.URL{Scheme: "file", Path: path}).String() + "\r\n"
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		switch event, _ := d.x.PollForEvent(); event := event.(type) {
		case xproto.SelectionRequestEvent:
			if closeEarly {
				s.close()
			}
			xproto.ChangeProperty(d.x, xproto.PropModeReplace, event.Requestor, event.Property, uriList, 8, uint32(len(list)), []byte(list))
			reply := xproto.SelectionNotifyEvent{Time: event.Time, Requestor: event.Requestor, Selection: event.Selection, Target: event.Target, Property: event.Property}
			d.must(xproto.SendEventChecked(d.x, false, event.Requestor, 0, string(reply.Bytes())).Check())
			if closeEarly {
				return
			}
		case xproto.ClientMessageEvent:
			if event.Window != s.source {
				continue
			}
			if event.Type == d.atom("XdndFinished") {
				return
			}
			if accepted := event.Data.Data32[1]&1 == 1; !accepted {
				d.Fatal("the window refused the drop")
			}
			s.tell("XdndDrop", [4]uint32{})
		case nil:
			select {
			case <-d.ended:
				return // whatever waits next tells of it
			default:
			}
		}
	}
	d.Fatal("the drop never finished")
}
