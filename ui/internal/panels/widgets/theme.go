package widgets

import "github.com/AllenDang/cimgui-go/imgui"

// RGB converts 0xRRGGBB to an opaque colour.
func RGB(hex uint32) imgui.Vec4 {
	return imgui.Vec4{X: float32(hex>>16) / 255, Y: float32(hex>>8&255) / 255, Z: float32(hex&255) / 255, W: 1}
}

func WithAlpha(color imgui.Vec4, alpha float32) imgui.Vec4 {
	color.W = alpha
	return color
}

// The theme's colours.
var (
	ChromeColor  = RGB(0x15171c)
	PanelColor   = RGB(0x1e2128)
	FieldColor   = RGB(0x2c313b)
	HoverColor   = RGB(0x3a414f)
	TextColor    = RGB(0xdfe3ea)
	MutedColor   = RGB(0x929bab)
	AccentColor  = RGB(0x3f78c4)
	HandleColor  = RGB(0x7db2f5)
	PlayingColor = RGB(0x74cf94)
	WaitingColor = RGB(0xf0b555)
	ErrorColor   = RGB(0xf58080)
)

func applyTheme(scale float32) {
	style := imgui.CurrentStyle()
	unscaled := imgui.NewStyle()
	defer unscaled.Destroy()
	*style.CData = *unscaled.CData
	imgui.StyleColorsDark()
	colors := style.Colors()
	for color, uses := range map[imgui.Vec4][]imgui.Col{
		ChromeColor: {
			imgui.ColMenuBarBg, imgui.ColTitleBg, imgui.ColTitleBgActive, imgui.ColTab, imgui.ColTabDimmed, imgui.ColBorder, imgui.ColDockingEmptyBg,
		},
		PanelColor:    {imgui.ColWindowBg, imgui.ColTabSelected, imgui.ColTabDimmedSelected, imgui.ColTableHeaderBg},
		RGB(0x262a33): {imgui.ColPopupBg},
		FieldColor:    {imgui.ColFrameBg, imgui.ColButton, imgui.ColTabHovered, imgui.ColSeparator, imgui.ColTableBorderLight, imgui.ColTableBorderStrong},
		HoverColor:    {imgui.ColFrameBgHovered, imgui.ColFrameBgActive, imgui.ColButtonHovered, imgui.ColHeaderHovered, imgui.ColScrollbarGrab},
		TextColor:     {imgui.ColText},
		MutedColor:    {imgui.ColTextDisabled},
		AccentColor: {
			imgui.ColButtonActive, imgui.ColHeaderActive, imgui.ColSliderGrab, imgui.ColPlotHistogram, imgui.ColSeparatorHovered, imgui.ColSeparatorActive,
		},
		HandleColor:                   {imgui.ColCheckMark, imgui.ColSliderGrabActive},
		WithAlpha(AccentColor, 0.45):  {imgui.ColHeader},
		WithAlpha(TextColor, 0.025):   {imgui.ColTableRowBgAlt},
		WithAlpha(RGB(0x000000), 0.5): {imgui.ColModalWindowDimBg},
		{}:                            {imgui.ColScrollbarBg, imgui.ColTabSelectedOverline, imgui.ColTabDimmedSelectedOverline},
	} {
		for _, use := range uses {
			colors[use] = color
		}
	}
	style.SetColors(&colors)
	style.SetWindowPadding(imgui.Vec2{X: 10, Y: 8})
	style.SetFramePadding(imgui.Vec2{X: 8, Y: 4})
	style.SetItemSpacing(imgui.Vec2{X: 6, Y: 5})
	style.SetCellPadding(imgui.Vec2{X: 5, Y: 2})
	style.SetFrameRounding(4)
	style.SetGrabRounding(3)
	style.SetTabRounding(4)
	style.SetPopupRounding(5)
	style.SetChildRounding(5)
	style.SetWindowRounding(5)
	style.SetScrollbarSize(12)
	style.SetWindowBorderSize(0)
	style.SetSeparatorTextBorderSize(1)
	style.SetSeparatorTextPadding(imgui.Vec2{Y: 4})
	style.ScaleAllSizes(scale)
	style.SetFontSizeBase(fontSize)
	style.SetFontScaleDpi(scale)
}
