package gltf

import "encoding/json"

// These types mirror the JSON. An index that may be absent is a pointer.

type document struct {
	Asset              struct{ Version string }
	ExtensionsUsed     []string
	ExtensionsRequired []string

	Scene       *int
	Scenes      []sceneJSON
	Nodes       []nodeJSON
	Meshes      []meshJSON
	Skins       []skinJSON
	Animations  []animationJSON
	Materials   []materialJSON
	Textures    []textureJSON
	Samplers    []struct{ MagFilter, MinFilter, WrapS, WrapT int }
	Images      []imageJSON
	Accessors   []accessorJSON
	BufferViews []bufferViewJSON
	Buffers     []bufferJSON
	Cameras     []struct{}
}

type sceneJSON struct {
	Name  string
	Nodes []int
}

type nodeJSON struct {
	Name        string
	Children    []int
	Mesh, Skin  *int
	Matrix      *[16]float64
	Translation [3]float64
	Rotation    *[4]float32
	Scale       *[3]float32
	Weights     []float32
	Extras      json.RawMessage
	Extensions  struct {
		Instancing *struct{ Attributes map[string]int } `json:"EXT_mesh_gpu_instancing"`
	}
}

type meshJSON struct {
	Name       string
	Primitives []primitiveJSON
	Weights    []float32
	Extras     json.RawMessage // free-form, though by custom it may name the targets
}

type primitiveJSON struct {
	Attributes              map[string]int
	Indices, Material, Mode *int
	Targets                 []map[string]int
}

type skinJSON struct {
	InverseBindMatrices *int
	Joints              []int
}

type animationJSON struct {
	Name     string
	Channels []struct {
		Sampler int
		Target  struct {
			Node *int
			Path string
		}
	}
	Samplers []struct {
		Input, Output int
		Interpolation string
	}
}

type materialJSON struct {
	Name                 string
	PBRMetallicRoughness struct {
		BaseColorFactor                            *[4]float32
		MetallicFactor, RoughnessFactor            *float32
		BaseColorTexture, MetallicRoughnessTexture *textureUseJSON
	}
	NormalTexture, OcclusionTexture, EmissiveTexture *textureUseJSON

	EmissiveFactor [3]float32
	AlphaMode      string
	AlphaCutoff    *float32
	DoubleSided    bool
	Extensions     struct {
		Unlit            *struct{}                           `json:"KHR_materials_unlit"`
		EmissiveStrength struct{ EmissiveStrength *float32 } `json:"KHR_materials_emissive_strength"`
		SpecularGloss    *struct {
			DiffuseFactor                             *[4]float32
			SpecularFactor                            *[3]float32
			GlossinessFactor                          *float32
			DiffuseTexture, SpecularGlossinessTexture *textureUseJSON
		} `json:"KHR_materials_pbrSpecularGlossiness"`
	}
}

type textureUseJSON struct {
	Index, TexCoord int
	Scale, Strength *float32
	Extensions      struct {
		Transform *struct {
			Offset   [2]float32
			Rotation float32
			Scale    *[2]float32
			TexCoord *int
		} `json:"KHR_texture_transform"`
	}
}

type textureJSON struct {
	Sampler, Source *int
	Extensions      struct {
		WebP struct{ Source *int } `json:"EXT_texture_webp"`
	}
}

type imageJSON struct {
	Name, URI  string
	BufferView *int
}

type accessorJSON struct {
	BufferView                       *int
	ByteOffset, ComponentType, Count int
	Normalized                       bool
	Type                             string
	Sparse                           *struct {
		Count           int
		Indices, Values struct{ BufferView, ByteOffset, ComponentType int }
	}
}

type bufferViewJSON struct{ Buffer, ByteOffset, ByteLength, ByteStride int }

type bufferJSON struct{ URI string }

// or returns what a pointer points to, or the default.
func or[T any](given *T, absent T) T {
	if given == nil {
		return absent
	}
	return *given
}
