package gltf

import "encoding/json"

// These types mirror the JSON. An index that may be absent is a pointer.

type document struct {
	Asset struct {
		Version, Copyright string
		Extras             json.RawMessage
	}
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
	Cameras     []cameraJSON

	Extras     json.RawMessage
	Extensions struct {
		Lights   struct{ Lights []lightJSON }               `json:"KHR_lights_punctual"`
		Variants struct{ Variants []struct{ Name string } } `json:"KHR_materials_variants"`
		VRM0     *struct{}                                  `json:"VRM"`
	}
}

type lightJSON struct {
	Name, Type string
	Color      *[3]float32
	Intensity  *float32
	Range      float32
	Spot       struct {
		InnerConeAngle float32
		OuterConeAngle *float32
	}
	Extras json.RawMessage
}

type cameraJSON struct {
	Name, Type   string
	Perspective  *struct{ YFov, AspectRatio, ZNear, ZFar float32 }
	Orthographic *struct{ XMag, YMag, ZNear, ZFar float32 }
	Extras       json.RawMessage
}

type sceneJSON struct {
	Name   string
	Nodes  []int
	Extras json.RawMessage
}

type nodeJSON struct {
	Name        string
	Children    []int
	Mesh, Skin  *int
	Camera      *int
	Matrix      *[16]float64
	Translation [3]float64
	Rotation    *[4]float32
	Scale       *[3]float32
	Weights     []float32
	Extras      json.RawMessage
	Extensions  struct {
		Instancing *struct{ Attributes map[string]int } `json:"EXT_mesh_gpu_instancing"`
		Light      *struct{ Light int }                 `json:"KHR_lights_punctual"`
		Visibility struct{ Visible *bool }              `json:"KHR_node_visibility"`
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
	Extras                  json.RawMessage
	Extensions              struct {
		Draco *struct {
			BufferView int
			Attributes map[string]int
		} `json:"KHR_draco_mesh_compression"`
		Variants struct {
			Mappings []struct {
				Material int
				Variants []int
			}
		} `json:"KHR_materials_variants"`
	}
}

type skinJSON struct {
	InverseBindMatrices *int
	Joints              []int
	Extras              json.RawMessage
}

type animationJSON struct {
	Name     string
	Channels []struct {
		Sampler int
		Target  struct {
			Node       *int
			Path       string
			Extensions struct {
				Pointer *struct{ Pointer string } `json:"KHR_animation_pointer"`
			}
		}
	}
	Samplers []animationSamplerJSON
	Extras   json.RawMessage
}

type animationSamplerJSON struct {
	Input, Output int
	Interpolation string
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
	Extensions     map[string]json.RawMessage
	Extras         json.RawMessage
}

type specularGlossJSON struct {
	DiffuseFactor                             *[4]float32
	SpecularFactor                            *[3]float32
	GlossinessFactor                          *float32
	DiffuseTexture, SpecularGlossinessTexture *textureUseJSON
}

type textureUseJSON struct {
	Index, TexCoord int
	Scale, Strength *float32
	Extensions      struct {
		Transform *textureTransformJSON `json:"KHR_texture_transform"`
	}
}

type textureTransformJSON struct {
	Offset   [2]float32
	Rotation float32
	Scale    *[2]float32
	TexCoord *int
}

type textureJSON struct {
	Sampler, Source *int
	Extensions      struct {
		WebP  struct{ Source *int } `json:"EXT_texture_webp"`
		Basis struct{ Source *int } `json:"KHR_texture_basisu"`
		DDS   struct{ Source *int } `json:"MSFT_texture_dds"`
	}
	Extras json.RawMessage
}

type imageJSON struct {
	Name, URI  string
	BufferView *int
	Extras     json.RawMessage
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

type bufferViewJSON struct {
	Buffer, ByteOffset, ByteLength, ByteStride int
	Extensions                                 struct {
		EXT *meshoptJSON `json:"EXT_meshopt_compression"`
		KHR *meshoptJSON `json:"KHR_meshopt_compression"`
	}
}

type meshoptJSON struct {
	Buffer, ByteOffset, ByteLength, ByteStride, Count int
	Mode, Filter                                      string
}

type bufferJSON struct{ URI string }

// or returns what a pointer points to, or the default.
func or[T any](given *T, absent T) T {
	if given == nil {
		return absent
	}
	return *given
}
