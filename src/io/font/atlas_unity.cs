// Written by Nearfield. Makes a TextMeshPro font asset of the atlas beside this file:
// choose Tools > Nearfield > Font $NAME. Running it again updates the asset in place.
// It follows TextMeshPro's published source, and has not been run in the engine.
#if UNITY_EDITOR
#pragma warning disable 0649 // JsonUtility fills in the fields.
using System;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using TMPro;
using UnityEditor;
using UnityEngine;
using UnityEngine.TextCore;
using UnityEngine.TextCore.LowLevel;

static class NearfieldFont_$NAME
{
    [Serializable] class Sheet { public float distanceRange, size; public int width, height; public string[] pages; }
    [Serializable] class Metrics { public float lineHeight, ascender, descender, underlineY, underlineThickness, capHeight, xHeight; }
    [Serializable] class Box { public float left, bottom, right, top; }
    [Serializable] class Tile { public int unicode, page; public float advance; public Box planeBounds, atlasBounds; }
    [Serializable] class Pair { public int unicode1, unicode2; public float advance; }
    [Serializable] class Layout { public Sheet atlas; public Metrics metrics; public Tile[] glyphs; public Pair[] kerning; }

    // This file's path from Assets on, without its ending.
    static string Stem([CallerFilePath] string path = "")
    {
        path = Path.GetFullPath(path).Replace('\\', '/');
        path = path.Substring(Application.dataPath.Length - "Assets".Length);
        return path.Substring(0, path.Length - ".editor.cs".Length);
    }

    [MenuItem("Tools/Nearfield/Font $NAME")]
    static void Make()
    {
        Shader shader = Shader.Find("TextMeshPro/Distance Field");
        if (shader == null)
            throw new InvalidOperationException("First choose Window > TextMeshPro > Import TMP Essential Resources.");
        string stem = Stem(), path = stem + " SDF.asset";
        Layout layout = JsonUtility.FromJson<Layout>(File.ReadAllText(stem + ".json"));
        TMP_FontAsset font = AssetDatabase.LoadAssetAtPath<TMP_FontAsset>(path);
        if (font == null)
        {
            font = ScriptableObject.CreateInstance<TMP_FontAsset>();
            Describe(font, layout, Path.GetFileName(stem));
            font.material = new Material(shader) { name = Path.GetFileName(stem) + " SDF Material" };
            AssetDatabase.CreateAsset(font, path);
            AssetDatabase.AddObjectToAsset(font.material, font);
        }
        SetPages(font, layout.atlas, Path.GetDirectoryName(stem));
        SetGlyphs(font, layout);
        Describe(font, layout, Path.GetFileName(stem));
        font.ReadFontAssetDefinition();
        EditorUtility.SetDirty(font);
        EditorUtility.SetDirty(font.material);
        AssetDatabase.SaveAssets();
        Selection.activeObject = font;
    }

    // The pages are read as files, so that no import setting can scale or compress them.
    static void SetPages(TMP_FontAsset font, Sheet atlas, string folder)
    {
        Texture2D[] old = font.atlasTextures ?? new Texture2D[0];
        var pages = new Texture2D[atlas.pages.Length];
        var file = new Texture2D(2, 2, TextureFormat.RGBA32, false, true);
        for (int i = 0; i < pages.Length; i++)
        {
            file.LoadImage(File.ReadAllBytes(Path.Combine(folder, atlas.pages[i])));
            var page = new Texture2D(atlas.width, atlas.height, TextureFormat.Alpha8, false, true);
            page.name = font.name + " Atlas " + i;
            page.LoadRawTextureData(Array.ConvertAll(file.GetPixels32(), texel => texel.a));
            page.Apply();
            // A texture that stays keeps the materials that use it working.
            if (i < old.Length && old[i] != null)
            {
                EditorUtility.CopySerialized(page, old[i]);
                UnityEngine.Object.DestroyImmediate(page);
                page = old[i];
            }
            else
                AssetDatabase.AddObjectToAsset(page, font);
            pages[i] = page;
        }
        UnityEngine.Object.DestroyImmediate(file);
        foreach (Texture2D spare in old.Skip(pages.Length))
            UnityEngine.Object.DestroyImmediate(spare, true);
        font.atlasTextures = pages;
        font.material.SetTexture("_MainTex", pages[0]);
        font.material.SetFloat("_TextureWidth", atlas.width);
        font.material.SetFloat("_TextureHeight", atlas.height);
        font.material.SetFloat("_GradientScale", atlas.distanceRange / 2);
        font.material.SetFloat("_WeightNormal", font.normalStyle);
        font.material.SetFloat("_WeightBold", font.boldStyle);
    }

    // TextMeshPro's rectangle leaves out the field's margin, which it adds as effects need it.
    static void SetGlyphs(TMP_FontAsset font, Layout layout)
    {
        float size = layout.atlas.size, inset = layout.atlas.distanceRange / 2 - 0.5f;
        font.glyphTable.Clear();
        font.characterTable.Clear();
        foreach (Tile tile in layout.glyphs)
        {
            Box at = tile.atlasBounds, plane = tile.planeBounds;
            var rect = new GlyphRect(0, 0, 0, 0);
            var metrics = new GlyphMetrics(0, 0, 0, 0, tile.advance * size);
            if (at != null && at.right > at.left)
            {
                rect = new GlyphRect(Mathf.RoundToInt(at.left + inset), Mathf.RoundToInt(at.bottom + inset),
                    Mathf.RoundToInt(at.right - at.left - 2 * inset), Mathf.RoundToInt(at.top - at.bottom - 2 * inset));
                metrics = new GlyphMetrics(rect.width, rect.height, plane.left * size + inset,
                    plane.top * size - inset, tile.advance * size);
            }
            var glyph = new Glyph((uint)font.glyphTable.Count + 1, metrics, rect, 1, tile.page);
            font.glyphTable.Add(glyph);
            font.characterTable.Add(new TMP_Character((uint)tile.unicode, glyph));
        }
    }

    // These members have no public setters, or types that differ between releases.
    static void Describe(TMP_FontAsset font, Layout layout, string family)
    {
        var asset = new SerializedObject(font);
        asset.FindProperty("m_Version").stringValue = "1.1.0";
        asset.FindProperty("m_AtlasWidth").intValue = layout.atlas.width;
        asset.FindProperty("m_AtlasHeight").intValue = layout.atlas.height;
        asset.FindProperty("m_AtlasPadding").intValue = (int)layout.atlas.distanceRange / 2 - 1;
        asset.FindProperty("m_AtlasRenderMode").intValue = (int)GlyphRenderMode.SDFAA;
        asset.FindProperty("m_AtlasTextureIndex").intValue = layout.atlas.pages.Length - 1;
        asset.FindProperty("m_FaceInfo.m_FamilyName").stringValue = family;
        SetFace(asset, layout);
        SetKerning(asset.FindProperty("m_FontFeatureTable.m_GlyphPairAdjustmentRecords"), layout);
        asset.ApplyModifiedPropertiesWithoutUndo();
    }

    static void SetFace(SerializedObject asset, Layout layout)
    {
        void Set(string name, float value)
        {
            SerializedProperty member = asset.FindProperty("m_FaceInfo.m_" + name);
            if (member.propertyType == SerializedPropertyType.Integer)
                member.intValue = Mathf.RoundToInt(value);
            else
                member.floatValue = value;
        }
        float size = layout.atlas.size;
        Metrics metrics = layout.metrics;
        Set("PointSize", size);
        Set("Scale", 1);
        Set("LineHeight", metrics.lineHeight * size);
        Set("AscentLine", metrics.ascender * size);
        Set("CapLine", metrics.capHeight * size);
        Set("MeanLine", metrics.xHeight * size);
        Set("DescentLine", metrics.descender * size);
        Set("SuperscriptOffset", metrics.ascender * size);
        Set("SuperscriptSize", 0.5f);
        Set("SubscriptOffset", metrics.descender * size);
        Set("SubscriptSize", 0.5f);
        Set("UnderlineOffset", metrics.underlineY * size);
        Set("UnderlineThickness", metrics.underlineThickness * size);
        Set("StrikethroughOffset", metrics.xHeight * size / 2);
        Set("StrikethroughThickness", metrics.underlineThickness * size);
        Set("TabWidth", (layout.glyphs.FirstOrDefault(tile => tile.unicode == ' ')?.advance ?? 0.25f) * size);
    }

    static void SetKerning(SerializedProperty records, Layout layout)
    {
        var numbers = Enumerable.Range(1, layout.glyphs.Length).ToDictionary(i => layout.glyphs[i - 1].unicode);
        Pair[] pairs = layout.kerning ?? new Pair[0];
        records.ClearArray();
        records.arraySize = pairs.Length;
        for (int i = 0; i < pairs.Length; i++)
        {
            SerializedProperty record = records.GetArrayElementAtIndex(i);
            record.FindPropertyRelative("m_FirstAdjustmentRecord.m_GlyphIndex").intValue = numbers[pairs[i].unicode1];
            record.FindPropertyRelative("m_SecondAdjustmentRecord.m_GlyphIndex").intValue = numbers[pairs[i].unicode2];
            record.FindPropertyRelative("m_FirstAdjustmentRecord.m_GlyphValueRecord.m_XAdvance").floatValue =
                pairs[i].advance * layout.atlas.size;
        }
    }
}
#endif
