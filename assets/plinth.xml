<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-dmf">
    <comment>DMF model</comment>
    <icon name="plinth"/>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.dmf"/>
    <magic priority="60">
      <match type="string" offset="0" value="DMF1"/>
      <match type="string" offset="0" value="\357\273\277DMF1"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-doomsday-package">
    <comment>Doomsday package</comment>
    <icon name="plinth"/>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.pack"/>
  </mime-type>
  <mime-type type="application/x-plinth-arrangement">
    <comment>Plinth arrangement</comment>
    <icon name="plinth"/>
    <sub-class-of type="application/json"/>
    <glob pattern="*.plinth"/>
  </mime-type>
  <mime-type type="model/x-md5mesh">
    <comment>MD5 mesh</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.md5mesh"/>
  </mime-type>
  <mime-type type="model/x-md2">
    <comment>Quake II model</comment>
    <glob pattern="*.md2"/>
    <magic><match type="string" offset="0" value="IDP2"/></magic>
  </mime-type>
  <mime-type type="model/x-md3">
    <comment>Quake III model</comment>
    <glob pattern="*.md3"/>
    <magic><match type="string" offset="0" value="IDP3"/></magic>
  </mime-type>
  <mime-type type="model/x-fbx">
    <comment>FBX model</comment>
    <glob pattern="*.fbx"/>
    <magic><match type="string" offset="0" value="Kaydara FBX Binary"/></magic>
  </mime-type>
  <!-- Many programs write files named *.mdl, so these two go by their content alone. -->
  <mime-type type="model/x-quake-mdl">
    <comment>Quake model</comment>
    <magic><match type="string" offset="0" value="IDPO"/></magic>
  </mime-type>
  <mime-type type="model/x-goldsrc-mdl">
    <comment>Half-Life model</comment>
    <magic><match type="string" offset="0" value="IDST\012\000\000\000"/></magic>
  </mime-type>
  <mime-type type="model/x-dmd">
    <comment>Doomsday DMD model</comment>
    <glob pattern="*.dmd"/>
    <magic><match type="string" offset="0" value="DMDM"/></magic>
  </mime-type>
  <mime-type type="model/x-vrm">
    <comment>VRM avatar</comment>
    <sub-class-of type="model/gltf-binary"/>
    <glob pattern="*.vrm"/>
  </mime-type>
  <mime-type type="model/x-bezier-patches">
    <comment>Bezier patches</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.bpt"/>
  </mime-type>
  <mime-type type="model/vnd.collada+xml">
    <comment>COLLADA model</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.dae"/>
  </mime-type>
  <mime-type type="model/x-ply">
    <comment>PLY model</comment>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="model/iqm">
    <comment>Inter-Quake model</comment>
    <glob pattern="*.iqm"/>
    <magic><match type="string" offset="0" value="INTERQUAKEMODEL"/></magic>
  </mime-type>
  <mime-type type="model/x-md5anim">
    <comment>MD5 animation</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.md5anim"/>
  </mime-type>
  <mime-type type="application/x-pk3">
    <comment>Quake III archive</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.pk3"/>
  </mime-type>
  <mime-type type="model/x-ms3d">
    <comment>MilkShape 3D model</comment>
    <glob pattern="*.ms3d"/>
  </mime-type>
  <mime-type type="model/x-b3d">
    <comment>Blitz3D model</comment>
    <glob pattern="*.b3d"/>
  </mime-type>
  <mime-type type="model/x-pmx">
    <comment>MikuMikuDance model</comment>
    <glob pattern="*.pmx"/>
  </mime-type>
  <mime-type type="model/x-mdc">
    <comment>Return to Castle Wolfenstein model</comment>
    <magic><match type="string" offset="0" value="IDPC"/></magic>
  </mime-type>
  <mime-type type="model/vnd.opengex">
    <comment>OpenGEX scene</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.ogex"/>
  </mime-type>
  <mime-type type="model/x-bvh">
    <comment>Biovision motion capture</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.bvh"/>
  </mime-type>
  <mime-type type="model/x3d+xml">
    <comment>X3D scene</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.x3d"/>
  </mime-type>
  <mime-type type="model/x-directx">
    <comment>DirectX model</comment>
    <magic><match type="string" offset="0" value="xof 03"/></magic>
  </mime-type>
</mime-info>
