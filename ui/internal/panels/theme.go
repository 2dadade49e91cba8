package panels

import (
	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"
)

func rgb(hex uint32) imgui.Vec4 {
	return imgui.Vec4{X: float32(hex>>16) / 255, Y: float32(hex>>8&255) / 255, Z: float32(hex&255) / 255, W: 1}
}

func faded(color imgui.Vec4, alpha float32) imgui.Vec4 {
	color.W = alpha
	return color
}

var (
	chromeColor  = rgb(0x15171c)
	panelColor   = rgb(0x1e2128)
	fieldColor   = rgb(0x2c313b)
	hoverColor   = rgb(0x3a414f)
	textColor    = rgb(0xdfe3ea)
	quietColor   = rgb(0x929bab)
	accentColor  = rgb(0x3f78c4)
	playingColor = rgb(0x74cf94)
	waitingColor = rgb(0xf0b555)
	errorColor   = rgb(0xf58080)

	// Background shows wherever neither a panel nor the picture does.
	Background = mgl32.Vec3{chromeColor.X, chromeColor.Y, chromeColor.Z}
)

func applyTheme(scale float32) {
	style, unscaled := imgui.CurrentStyle(), imgui.NewStyle()
	defer unscaled.Destroy()
	*style.CData = *unscaled.CData
	imgui.StyleColorsDark()
	colors := style.Colors()
	for color, uses := range map[imgui.Vec4][]imgui.Col{
		chromeColor: {
			imgui.ColMenuBarBg, imgui.ColTitleBg, imgui.ColTitleBgActive, imgui.ColTab, imgui.ColTabDimmed, imgui.ColBorder, imgui.ColDockingEmptyBg,
		},
		panelColor:    {imgui.ColWindowBg, imgui.ColTabSelected, imgui.ColTabDimmedSelected, imgui.ColTableHeaderBg},
		rgb(0x262a33): {imgui.ColPopupBg},
		fieldColor:    {imgui.ColFrameBg, imgui.ColButton, imgui.ColTabHovered, imgui.ColSeparator, imgui.ColTableBorderLight, imgui.ColTableBorderStrong},
		hoverColor:    {imgui.ColFrameBgHovered, imgui.ColFrameBgActive, imgui.ColButtonHovered, imgui.ColHeaderHovered, imgui.ColScrollbarGrab},
		textColor:     {imgui.ColText},
		quietColor:    {imgui.ColTextDisabled},
		accentColor: {
			imgui.ColButtonActive, imgui.ColHeaderActive, imgui.ColSliderGrab, imgui.ColPlotHistogram, imgui.ColSeparatorHovered, imgui.ColSeparatorActive,
		},
		rgb(0x7db2f5):             {imgui.ColCheckMark, imgui.ColSliderGrabActive},
		faded(accentColor, 0.45):  {imgui.ColHeader},
		faded(textColor, 0.025):   {imgui.ColTableRowBgAlt},
		faded(rgb(0x000000), 0.5): {imgui.ColModalWindowDimBg},
		{}:                        {imgui.ColScrollbarBg, imgui.ColTabSelectedOverline, imgui.ColTabDimmedSelectedOverline},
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
