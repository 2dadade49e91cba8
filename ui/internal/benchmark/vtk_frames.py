"""Times VTK's frames as `plinth bench` times its own, and prints the same JSON keys.

usage: vtk_frames.py FILE.glb FRAMES PICTURE.png VIEW

VIEW is JSON, with Plinth's camera and the length of the first clip.
"""
import json
import statistics
import sys
import time

import vtkmodules.vtkRenderingOpenGL2  # noqa: F401 (it provides the window)
from vtkmodules.vtkCommonCore import vtkObject, vtkVersion
from vtkmodules.vtkIOImage import vtkPNGWriter
from vtkmodules.vtkIOImport import vtkGLTFImporter
from vtkmodules.vtkRenderingCore import vtkLightKit, vtkRenderer, vtkRenderWindow, vtkWindowToImageFilter

WARM_UP = 3
view = json.loads(sys.argv[4])

vtkObject.GlobalWarningDisplayOff()
renderer, window = vtkRenderer(), vtkRenderWindow()
window.AddRenderer(renderer)
window.SetSize(1280, 720)
window.SetMultiSamples(0)
window.SetOffScreenRendering(True)

importer = vtkGLTFImporter()
importer.SetFileName(sys.argv[1])
importer.SetRenderWindow(window)
importer.Update()
animated = importer.GetNumberOfAnimations() > 0
if animated:
    importer.EnableAnimation(0)
    importer.UpdateAtTimeValue(0.0)

vtkLightKit().AddLightsToRenderer(renderer)  # as F3D has it
camera = renderer.GetActiveCamera()
camera.SetViewAngle(view["Angle"])
camera.SetFocalPoint(*view["Target"])
camera.SetPosition(*view["Eye"])

times = []
for frame in range(-WARM_UP, int(sys.argv[2])):
    began = time.perf_counter()
    if animated:
        importer.UpdateAtTimeValue((frame + WARM_UP + 1) / 60 % view["Seconds"])
    camera.Azimuth(1)
    renderer.ResetCameraClippingRange()
    window.Render()
    window.WaitForCompletion()
    if frame >= 0:
        times.append(1000 * (time.perf_counter() - began))

grab, writer = vtkWindowToImageFilter(), vtkPNGWriter()
grab.SetInput(window)
writer.SetInputConnection(grab.GetOutputPort())
writer.SetFileName(sys.argv[3])
writer.Write()

device = next(line for line in window.ReportCapabilities().splitlines() if "OpenGL renderer" in line)
print(json.dumps({"renderer": device.split(":", 1)[1].strip(), "frame_ms": statistics.median(times), "version": vtkVersion.GetVTKVersion()}))
