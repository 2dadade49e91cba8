//go:build linux

package window

import (
	"net/url"
	"time"

	"github.com/jezek/xgb/xproto"
)

// drop hands files to the window as a file manager does, by version 5 of the XDND protocol.
func (d *desk) drop(paths ...string) {
	d.Helper()
	source, err := xproto.NewWindowId(d.x)
	d.must(err)
	d.must(xproto.CreateWindowChecked(d.x, 0, source, d.root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil).Check())
	defer xproto.DestroyWindow(d.x, source)
	target, uriList := d.window(), d.atom("text/uri-list")
	xproto.SetSelectionOwner(d.x, source, d.atom("XdndSelection"), xproto.TimeCurrentTime)
	tell := func(message string, data [4]uint32) {
		event := xproto.ClientMessageEvent{
			Format: 32, Window: target, Type: d.atom(message),
			Data: xproto.ClientMessageDataUnionData32New(append([]uint32{uint32(source)}, data[:]...)),
		}
		d.must(xproto.SendEventChecked(d.x, false, target, 0, string(event.Bytes())).Check())
	}
	tell("XdndEnter", [4]uint32{5 << 24, uint32(uriList)})
	tell("XdndPosition", [4]uint32{0, 640<<16 | 300, xproto.TimeCurrentTime, uint32(d.atom("XdndActionCopy"))})

	list := ""
	for _, path := range paths {
		list += (&url.URL{Scheme: "file", Path: path}).String() + "\r\n"
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		switch event, _ := d.x.PollForEvent(); event := event.(type) {
		case xproto.SelectionRequestEvent:
			xproto.ChangeProperty(d.x, xproto.PropModeReplace, event.Requestor, event.Property, uriList, 8, uint32(len(list)), []byte(list))
			reply := xproto.SelectionNotifyEvent{Time: event.Time, Requestor: event.Requestor, Selection: event.Selection, Target: event.Target, Property: event.Property}
			d.must(xproto.SendEventChecked(d.x, false, event.Requestor, 0, string(reply.Bytes())).Check())
		case xproto.ClientMessageEvent:
			if event.Type == d.atom("XdndFinished") {
				return
			}
			if accepted := event.Data.Data32[1]&1 == 1; !accepted {
				d.Fatal("the window refused the drop")
			}
			tell("XdndDrop", [4]uint32{})
		}
	}
	d.Fatal("the drop never finished")
}
